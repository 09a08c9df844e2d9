package save

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"

	"github.com/tickhold/tickhold/internal/durable"
)

// spillFile holds one chain of commits for each handle, each expecting the one before.
type spillFile struct {
	Format int
	Chains [][]Commit
}

// Spill durably adds every unconfirmed commit to a file, for [Replay], and says
// how many there were. With none it makes no file. Call it once Step has stopped.
func (q *Queue) Spill(path string) (count int, err error) {
	q.stepping.Lock()
	defer q.stepping.Unlock()
	var chains [][]Commit
	for _, writes := range q.sealAll() {
		if chain := q.encodeChain(writes); len(chain) > 0 {
			chains = append(chains, chain)
			count += len(chain)
		}
	}
	if count == 0 {
		return 0, nil
	}
	if err := addToSpill(path, chains); err != nil {
		return count, fmt.Errorf("writing %d unconfirmed commits to %s: %w", count, path, err)
	}
	return count, nil
}

func (q *Queue) sealAll() (byHandle [][]*write) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for w := q.backlog.oldest; w != nil; w = w.newer {
		w.sealed = true
		if w == w.handle.writes[0] {
			byHandle = append(byHandle, slices.Clone(w.handle.writes))
		}
	}
	return byHandle
}

func (q *Queue) encodeChain(writes []*write) (chain []Commit) {
	h := writes[0].handle
	expect := h.version
	for _, w := range writes {
		if err := w.encode(expect); err != nil {
			q.log.Error("left out a save that cannot be stored, and those after it", "key", h.key, "error", err)
			break
		}
		chain, expect = append(chain, w.commit), w.commit.Version
	}
	return chain
}

func addToSpill(path string, chains [][]Commit) error {
	earlier, err := ReadSpill(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	data, err := json.Marshal(spillFile{Format: StoreFormat, Chains: append(earlier, chains...)})
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return durable.Write(path, func(to io.Writer) error {
		_, err := to.Write(data)
		return err
	})
}

// ReadSpill returns the chains of commits in a file from [Queue.Spill].
func ReadSpill(path string) ([][]Commit, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var file spillFile
	err = json.Unmarshal(data, &file)
	switch {
	case file.Format > StoreFormat:
		return nil, fmt.Errorf("%w: it has format %d, and this build reads %d", ErrNewerFormat, file.Format, StoreFormat)
	case err != nil:
		return nil, fmt.Errorf("the file is damaged: %w", err)
	case file.Format != StoreFormat:
		return nil, errors.New("it is not a file of unconfirmed commits")
	}
	return slices.DeleteFunc(file.Chains, func(chain []Commit) bool { return len(chain) == 0 }), nil
}

// Replay sends the commits in a file from [Queue.Spill], under the conditions
// that they had, and then removes it. Call it before any claim. A missing file is
// no error. After an error the file stays, and Replay is safe to run again.
func Replay(ctx context.Context, store Store, path string, log *slog.Logger) error {
	log = cmp.Or(log, slog.Default())
	chains, err := ReadSpill(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err == nil {
		err = ReplayChains(ctx, store, chains, log)
	}
	if err != nil {
		return fmt.Errorf("replaying %s: %w", path, err)
	}
	log.Info("replayed the saves left by the last shutdown", "path", path, "records", len(chains))
	return os.Remove(path)
}

// Committer is the write of a [Store].
type Committer interface {
	Commit(ctx context.Context, commits []Commit) ([]Result, error)
}

// ReplayChains is [Replay] for commits from [ReadSpill].
func ReplayChains(ctx context.Context, store Committer, chains [][]Commit, log *slog.Logger) (err error) {
	for err == nil && len(chains) > 0 {
		chains, err = replayBatch(ctx, store, chains, log)
	}
	return err
}

// replayBatch sends the first commit of some chains, and returns what is left.
// A refusal does not end a chain: an earlier replay may have got further, and if
// not, the next commit expects a version that never existed.
func replayBatch(ctx context.Context, store Committer, chains [][]Commit, log *slog.Logger) ([][]Commit, error) {
	var commits []Commit
	for bytes := 0; len(commits) < min(batchSize, len(chains)) && bytes < batchBytes; {
		commit := chains[len(commits)][0]
		commits, bytes = append(commits, commit), bytes+commit.size()
	}
	results, err := store.Commit(ctx, commits)
	if err != nil {
		return nil, err
	}
	left := chains[len(commits):]
	for i, result := range results {
		rest := chains[i][1:]
		if len(rest) > 0 {
			if result.Outcome == NameTaken {
				rest[0].Expect = commits[i].Expect
			}
			left = append(left, rest)
		} else if result.Outcome == Refused {
			log.Warn("dropped a spilled save, because the record has changed since", "key", commits[i].Key)
		}
	}
	return left, nil
}
