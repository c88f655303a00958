package modelstore

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
)

const maxListing = 8 << 20

var (
	// hubName is OWNER/REPOSITORY, then perhaps :QUANTISATION or /FILE.
	hubName = regexp.MustCompile(`^(?:hf\.co/|https://huggingface\.co/)?(\w[\w.-]*/\w[\w.-]*)(?:[:/](\w[\w./+-]*))?$`)
	// shard is one part of a model that is split over several files.
	shard = regexp.MustCompile(`-\d{5}-of-\d{5}\.gguf$`)
)

// A Hub is a server with the Hugging Face hub's API.
type Hub struct{ URL, Token string }

// DefaultHub follows the variables of the hub's own clients.
func DefaultHub() Hub {
	return Hub{
		URL:   strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/"),
		Token: strings.TrimSpace(os.Getenv("HF_TOKEN")),
	}
}

type hubFile struct {
	Path string `json:"path"`
	Size int64  `json:"size"`
	LFS  struct {
		SHA256 string `json:"oid"`
	} `json:"lfs"`
}

// get asks for a path from an offset on. The token does not follow a redirect to another domain.
func (h Hub) get(ctx context.Context, repository, path string, offset int64) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, h.URL+path, nil)
	if err != nil {
		return nil, errors.New("HF_ENDPOINT is not a URL")
	}
	req.Header.Set("User-Agent", "snek")
	if h.Token != "" {
		req.Header.Set("Authorization", "Bearer "+h.Token)
	}
	if offset > 0 {
		req.Header.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	res, err := http.DefaultClient.Do(req)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return nil, fmt.Errorf("cannot reach the hub (%w): check the network and HF_ENDPOINT", failed.Err)
	}
	switch res.StatusCode {
	case http.StatusOK, http.StatusPartialContent:
		return res, nil
	case http.StatusUnauthorized, http.StatusForbidden, http.StatusNotFound:
		err = fmt.Errorf("the hub does not give out %s (%d): check the name, and for a gated model set HF_TOKEN", repository, res.StatusCode)
	default:
		err = fmt.Errorf("the hub failed (%d): try again later", res.StatusCode)
	}
	_ = res.Body.Close()
	return nil, err
}

// choose returns the repository's GGUF file whose name holds wanted.
func (h Hub) choose(ctx context.Context, repository, wanted string) (hubFile, error) {
	res, err := h.get(ctx, repository, "/api/models/"+repository+"/tree/main?recursive=true", 0)
	if err != nil {
		return hubFile{}, err
	}
	defer res.Body.Close()
	var files []hubFile
	if err := json.NewDecoder(io.LimitReader(res.Body, maxListing)).Decode(&files); err != nil {
		return hubFile{}, errors.New("the hub's list of files cannot be read: check HF_ENDPOINT")
	}
	files = slices.DeleteFunc(files, func(f hubFile) bool {
		name := strings.ToLower(f.Path)
		return !strings.HasSuffix(name, extension) || shard.MatchString(name) || strings.Contains(name, "mmproj")
	})
	if len(files) == 0 {
		return hubFile{}, fmt.Errorf("%s has no model in a single GGUF file: look for a repository whose name ends in -GGUF", repository)
	}
	// The shortest name is the closest match: Q4_K_M before Q4_K_M_XL.
	slices.SortStableFunc(files, func(a, b hubFile) int { return len(a.Path) - len(b.Path) })
	wishes := []string{strings.ToLower(wanted)}
	if wanted == "" {
		wishes = []string{"q8_0", "q4_k_m", extension}
	}
	for _, wish := range wishes {
		if at := slices.IndexFunc(files, func(f hubFile) bool { return strings.Contains(strings.ToLower(f.Path), wish) }); at >= 0 {
			return files[at], nil
		}
	}
	names := make([]string, len(files))
	for i, f := range files {
		names[i] = f.Path
	}
	return hubFile{}, fmt.Errorf("%s has no file with %s in its name, only %q", repository, wanted, names)
}
