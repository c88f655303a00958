package modelstore

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"
)

// stallLimit is how long the hub may send nothing.
const stallLimit = time.Minute

var errStalled = fmt.Errorf("nothing came for %v", stallLimit)

// Progress hears how many bytes of a download are on disk.
type Progress func(done, total int64)

// Pull installs a preset, a model of the hub or a GGUF file, unless it is installed already.
func (s Store) Pull(ctx context.Context, hub Hub, source string, progress Progress) (Model, error) {
	source = strings.TrimSpace(source)
	isFile := strings.HasSuffix(strings.ToLower(source), extension)
	if info, err := os.Stat(source); err == nil && !info.IsDir() && (isFile || strings.Contains(source, "/")) {
		return s.link(source)
	}
	if m, err := s.Find(source); err == nil && !strings.Contains(source, "/") {
		return m, nil
	}
	if at := slices.IndexFunc(Presets, func(p Preset) bool { return strings.EqualFold(p.Name, source) }); at >= 0 {
		return s.fetch(ctx, hub, Presets[at].Repository, "", Presets[at].Name, progress)
	}
	switch parts := hubName.FindStringSubmatch(source); {
	case isFile && (parts == nil || parts[2] == ""):
		return Model{}, fmt.Errorf("%s: no such file", source)
	case parts == nil:
		return Model{}, fmt.Errorf("%q is not a name from `snek model list`, OWNER/REPOSITORY on the hub, or a GGUF file", source)
	default:
		return s.fetch(ctx, hub, parts[1], parts[2], "", progress)
	}
}

func (s Store) fetch(ctx context.Context, hub Hub, repository, wanted, name string, progress Progress) (Model, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(stallLimit, func() { cancel(errStalled) })
	defer watchdog.Stop()

	file, err := hub.choose(ctx, repository, wanted)
	if err != nil {
		return Model{}, err
	}
	if file.LFS.SHA256 == "" {
		return Model{}, fmt.Errorf("the hub gives no checksum for %s, so it cannot be checked", file.Path)
	}
	name = cmp.Or(name, NameOf(file.Path))
	path, err := s.path(name)
	if err != nil {
		return Model{}, err
	}
	if m, err := s.Find(name); err == nil {
		if sum, err := checksum(path); err != nil || sum != file.LFS.SHA256 {
			return Model{}, cmp.Or(err, taken(name))
		}
		return m, nil
	}
	if err := os.MkdirAll(s.Dir, 0o755); err != nil {
		return Model{}, err
	}
	part, err := os.OpenFile(path+partial, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return Model{}, err
	}
	defer part.Close()
	if syscall.Flock(int(part.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) != nil {
		return Model{}, fmt.Errorf("another command is downloading %s", name)
	}
	err = hub.download(ctx, repository, file, part, func(done, total int64) {
		watchdog.Reset(stallLimit)
		progress(done, total)
	})
	if err != nil {
		return Model{}, fmt.Errorf("the download stopped (%w): run the command again to resume it", cmp.Or(context.Cause(ctx), err))
	}
	if err := verify(part.Name(), file); err != nil {
		_ = os.Remove(part.Name())
		return Model{}, err
	}
	if err := cmp.Or(part.Sync(), os.Rename(part.Name(), path)); err != nil {
		return Model{}, err
	}
	return s.Find(name)
}

// download adds to part what it lacks of file.
func (h Hub) download(ctx context.Context, repository string, file hubFile, part *os.File, progress Progress) error {
	have, err := part.Seek(0, io.SeekEnd)
	if err != nil || have >= file.Size {
		return err
	}
	res, err := h.get(ctx, repository, "/"+repository+"/resolve/main/"+(&url.URL{Path: file.Path}).EscapedPath(), have)
	if err != nil {
		return err
	}
	defer res.Body.Close()
	if res.StatusCode != http.StatusPartialContent {
		if have, err = 0, part.Truncate(0); err != nil {
			return err
		}
	}
	for have < file.Size {
		progress(have, file.Size)
		n, err := io.CopyN(part, res.Body, min(file.Size-have, 256<<10))
		if have += n; err != nil {
			return err
		}
	}
	progress(have, file.Size)
	return nil
}

func verify(path string, file hubFile) error {
	sum, err := checksum(path)
	switch {
	case err != nil:
		return err
	case sum != file.LFS.SHA256:
		return errors.New("the download does not match the hub's checksum and was deleted: run the command again")
	case checkGGUF(path) != nil:
		return fmt.Errorf("%s is not a GGUF file", file.Path)
	}
	return nil
}

func checksum(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}
