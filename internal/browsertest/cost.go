package browsertest

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/performance"
	"github.com/chromedp/chromedp"
)

// MainThreadCost returns the CPU time that the page's main thread spends while work runs:
// scripts, layout and, with no GPU, drawing the canvas. Other programs on the machine add little to it.
func (tab *Tab) MainThreadCost(work func()) (cost time.Duration) {
	tab.t.Helper()
	tab.Do(Command(performance.Enable, performance.EnableParams{TimeDomain: performance.EnableTimeDomainThreadTicks}))
	work()
	tab.Do(chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		result, err := cdp.Call(ctx, target, performance.GetMetrics, cdp.Empty{})
		for _, metric := range result.Metrics {
			if metric.Name == "TaskDuration" {
				cost = time.Duration(metric.Value * float64(time.Second))
			}
		}
		return err
	}), Command(performance.Disable, cdp.Empty{}))
	return cost
}
