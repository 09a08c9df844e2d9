package bots

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/schollz/progressbar/v3"
)

const redraw = 250 * time.Millisecond

// watch shows a stage's progress until it has finished or ctx ends.
func (r *run) watch(ctx context.Context, stage string, total int, finished <-chan struct{}, count func() int) {
	out := r.Progress
	if out == nil {
		out = io.Discard
	}
	total = max(total, 1)
	bar := progressbar.NewOptions(total, progressbar.OptionSetWriter(out), progressbar.OptionSetDescription(stage),
		progressbar.OptionShowCount(), progressbar.OptionSetPredictTime(false))
	ticker := time.NewTicker(redraw)
	defer ticker.Stop()
	for last := false; !last; {
		select {
		case <-ticker.C:
		case <-finished:
			last = true
		case <-ctx.Done():
			last = true
		}
		_ = bar.Set(min(count(), total))
	}
	_, _ = fmt.Fprintln(out)
}
