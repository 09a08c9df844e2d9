#include "textflag.h"

// func span(start, size uintptr)
TEXT ·span(SB), NOSPLIT, $0-16
	MOVD start+0(FP), R0
	MOVD size+8(FP), R1
	ADD  R0, R1
	AND  $-64, R0

next:
	PRFM (R0), PLDL1KEEP
	ADD  $64, R0
	CMP  R1, R0
	BLO  next
	RET

// func each(addresses *uintptr, count int)
TEXT ·each(SB), NOSPLIT, $0-16
	MOVD addresses+0(FP), R0
	MOVD count+8(FP), R1
	CBZ  R1, done

next:
	MOVD.P 8(R0), R2
	PRFM   (R2), PLDL1KEEP
	SUB    $1, R1
	CBNZ   R1, next

done:
	RET
