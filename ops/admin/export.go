package admin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/tickhold/tickhold/save/backup"
	"github.com/tickhold/tickhold/save/boltstore"
)

const (
	exportName = "export"
	exportPath = "/api/" + exportName
	// exportStall is how long a reader may take nothing, since it keeps other exports out.
	exportStall = time.Minute
)

// mountExport serves a backup of the node's embedded store.
func (api *API) mountExport() {
	api.Guarded(exportName, "GET "+exportPath, func(call *Call, w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/jsonl")
		out := &download{to: w}
		err := boltstore.Export(r.Context(), out, call.Store)
		if errors.Is(err, boltstore.ErrExporting) || errors.Is(err, boltstore.ErrOtherStore) {
			err = Conflict("%v", err)
		}
		switch call.logChange(exportName, err); {
		case err != nil && out.begun:
			panic(http.ErrAbortHandler) // the status has gone, so only a broken connection can say it
		case err != nil:
			WriteError(w, err)
		}
	})
}

type download struct {
	to    http.ResponseWriter
	begun bool
}

func (d *download) Write(data []byte) (int, error) {
	d.begun = true
	if err := http.NewResponseController(d.to).SetWriteDeadline(time.Now().Add(exportStall)); err != nil {
		return 0, err
	}
	return d.to.Write(data)
}

// Export copies a backup of the node's embedded store, and checks that it is whole.
func (c *Client) Export(ctx context.Context, to io.Writer) (backup.Summary, error) {
	response, err := c.Do(ctx, http.MethodGet, exportPath, nil)
	if err != nil {
		return backup.Summary{}, err
	}
	defer response.Body.Close()
	summary, err := backup.Verify(ctx, io.TeeReader(response.Body, to))
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = fmt.Errorf("the node broke off, and its log says why: %w", err)
	}
	return summary, err
}
