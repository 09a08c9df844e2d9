#include "textflag.h"

// func span(start, size uintptr)
TEXT ·span(SB), NOSPLIT, $0-16
	MOVQ start+0(FP), AX
	MOVQ size+8(FP), BX
	ADDQ AX, BX
	ANDQ $-64, AX

next:
	PREFETCHT0 (AX)
	ADDQ       $64, AX
	CMPQ       AX, BX
	JCS        next
	RET

// func each(addresses *uintptr, count int)
TEXT ·each(SB), NOSPLIT, $0-16
	MOVQ addresses+0(FP), AX
	MOVQ count+8(FP), BX
	JMP  test

next:
	MOVQ       (AX), CX
	PREFETCHT0 (CX)
	ADDQ       $8, AX

test:
	DECQ BX
	JGE  next
	RET
