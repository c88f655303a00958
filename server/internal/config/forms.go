package config

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// forms holds, by form tag, the function that checks a string and gives its one spelling.
var forms = map[string]func(string) (string, error){
	"name":           func(s string) (string, error) { return strings.ToLower(s), nil }, //nolint:unparam // The table fixes the signature.
	"level":          oneOf([]string{"debug", "info", "warn", "error"}),
	"provider":       oneOf(slices.Sorted(maps.Keys(providerHomes))),
	"edit provider":  oneOf(slices.Concat([]string{builtin}, editProviders, []string{"local"})),
	"ghost delivery": oneOf([]string{"auto", "inline", "menu"}),
	"edit delivery":  oneOf([]string{"auto", "hint", "request"}),
	"eagerness":      oneOf([]string{"quiet", "balanced", "eager"}),
	"path":           checkPath,
	"url":            checkURL,
	"variable":       checkVariable,
}

func oneOf(names []string) func(string) (string, error) {
	return func(s string) (string, error) {
		if s = strings.ToLower(s); slices.Contains(names, s) {
			return s, nil
		}
		return "", fmt.Errorf("must be one of %s", strings.Join(names, ", "))
	}
}

func checkURL(s string) (string, error) {
	parsed, err := url.Parse(s)
	switch {
	case err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "":
		return "", errors.New("must be an http:// or https:// URL, such as http://127.0.0.1:8012/v1")
	case parsed.User != nil:
		return "", errors.New("must hold no user name or password: set api_key instead")
	}
	return strings.TrimRight(parsed.String(), "/"), nil
}

func checkPath(s string) (string, error) {
	if !strings.HasPrefix(s, "/") && !strings.HasPrefix(s, "~/") {
		return "", errors.New("must be a path that starts with / or ~/")
	}
	return s, nil
}

// keyVariable matches the variables that the shim hands to the daemon.
var keyVariable = regexp.MustCompile(`^(SNEK_\w+|\w*_(?i:KEY|TOKEN))$`)

func checkVariable(s string) (string, error) {
	if s = strings.TrimPrefix(s, "$"); !keyVariable.MatchString(s) {
		return "", errors.New("must be the name of a variable that ends in _KEY or _TOKEN")
	}
	return s, nil
}
