package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/tickhold/tickhold/configs"
	"github.com/tickhold/tickhold/internal/durable"
	"github.com/tickhold/tickhold/ops/admin"
	"github.com/tickhold/tickhold/save"
	"github.com/tickhold/tickhold/save/backup"
	"github.com/tickhold/tickhold/save/boltstore"
	"github.com/tickhold/tickhold/save/redisstore"
)

type exportCmd struct {
	storeFlags
	Unsent []string `placeholder:"DIR" sep:"none" help:"With --redis, a node's data folder, whose unsent commits are included; may be repeated. The default is ./tickhold-data."`
	File   string   `arg:"" help:"The file to write. It replaces only an earlier export."`
}

func (c *exportCmd) Run(ctx context.Context, k *kong.Context) error {
	if len(c.Unsent) > 0 && c.Redis == "" {
		return errors.New("--unsent needs --redis: the unsent commits in --data are always included")
	}
	path, err := exportPath(c.File)
	if err != nil {
		return err
	}
	var summary backup.Summary
	err = durable.Write(path, func(to io.Writer) (err error) {
		summary, err = c.export(ctx, to)
		return err
	})
	if err != nil {
		return fmt.Errorf("nothing was exported to %s: %w", c.File, err)
	}
	_, err = fmt.Fprintf(k.Stdout, "Exported %s to %s.\n", summary, c.File)
	if c.Redis != "" && err == nil {
		_, err = fmt.Fprintf(k.Stdout, "Looked for unsent commits only in %s. If a node has some elsewhere, export again with --unsent DIR.\n",
			strings.Join(c.unsentFolders(), ", "))
	}
	return err
}

func (c *exportCmd) export(ctx context.Context, to io.Writer) (summary backup.Summary, err error) {
	err = c.read(ctx, func(store backup.Source) error {
		unsent, err := c.unsentFiles()
		if err == nil {
			summary, err = backup.Export(ctx, to, store, unsent...)
		}
		return err
	})
	switch {
	case !errors.Is(err, save.ErrRunning):
		return summary, err
	case c.Redis == "":
		return c.exportFromNode(ctx, to)
	}
	return summary, fmt.Errorf("%w.\nOr leave it running: take a snapshot with `redis-cli --rdb dump.rdb`, start another redis-server on that file, and export from that one", err)
}

// exportFromNode asks the node that has the file's lock. It replayed any unsent commits when it started.
func (c *exportCmd) exportFromNode(ctx context.Context, to io.Writer) (backup.Summary, error) {
	nodes, err := admin.Locate(ctx, c.Data)
	if i := slices.IndexFunc(nodes, func(n admin.Located) bool { return n.RedisRealm == "" }); err == nil && i >= 0 {
		nodes[i].Client.Operator = loginName()
		return nodes[i].Client.Export(ctx, to)
	}
	return backup.Summary{}, errors.Join(fmt.Errorf("the store in %s is in use, and no node offers a copy: stop it, or run it with ops.listen set", c.Data), err)
}

func (c *exportCmd) unsentFolders() []string {
	if len(c.Unsent) > 0 {
		return c.Unsent
	}
	return []string{cmp.Or(c.Data, configs.Defaults().Store.Data)}
}

func (c *exportCmd) unsentFiles() (paths []string, err error) {
	for _, dir := range c.Unsent {
		if _, err := os.Stat(dir); err != nil {
			return nil, fmt.Errorf("--unsent: %w", err)
		}
	}
	var folder save.SpillFolder
	if c.Redis != "" {
		folder.RedisPrefix = cmp.Or(c.Prefix, configs.Defaults().Store.Prefix)
	}
	for _, folder.Dir = range c.unsentFolders() {
		files, err := folder.Files()
		if err != nil {
			return nil, fmt.Errorf("looking for unsent commits: %w", err)
		}
		paths = append(paths, files...)
	}
	return paths, nil
}

// exportPath follows links, and keeps a slip of the hand from replacing a store or a config.
func exportPath(name string) (string, error) {
	if name == "" || name == "-" {
		return "", errors.New("expected the name of a file: an export cannot go to standard output")
	}
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if _, err := os.Stat(filepath.Dir(name)); err != nil {
			return "", fmt.Errorf("the folder of %s: %w", name, err)
		}
		return name, nil
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is not a regular file", name)
	}
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	if err := backup.Sniff(bufio.NewReader(file)); err != nil && info.Size() > 0 {
		return "", fmt.Errorf("%s exists and would be lost, so name another file (%w)", name, err)
	}
	return filepath.EvalSymlinks(name)
}

type importCmd struct {
	storeFlags
	File string `arg:"" help:"A file from export."`
}

func (c *importCmd) Run(ctx context.Context, k *kong.Context) error {
	if err := c.check(); err != nil {
		return err
	}
	file, err := os.Open(c.File)
	if err != nil {
		return err
	}
	defer file.Close()
	log := slog.New(slog.NewTextHandler(k.Stderr, nil))
	summary, err := backup.Import(ctx, file, func() (backup.Target, error) {
		if c.Redis != "" {
			return redisstore.Import(ctx, c.Redis, c.Prefix, log)
		}
		return boltstore.Import(c.Data)
	}, log)
	if err != nil {
		return fmt.Errorf("importing %s: %w", c.File, err)
	}
	_, err = fmt.Fprintf(k.Stdout, "Imported %s from %s.\n", summary, c.File)
	return err
}
