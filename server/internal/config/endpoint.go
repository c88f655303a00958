package config

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"strings"
)

const (
	builtin     = "builtin"
	localServer = "http://127.0.0.1:8012"
)

// providerHomes names every provider, with the origin that it asks when no
// base_url is set, or "" if it has none. They must match the provider catalog.
var providerHomes = map[string]string{
	builtin:        "",
	"chat":         "https://api.openai.com",
	"codestral":    "https://api.mistral.ai",
	"copilot":      "",
	"fim":          localServer,
	"inline":       localServer,
	"llamacpp":     localServer,
	"local":        "",
	"mercury":      "https://api.inceptionlabs.ai",
	"ollama":       "http://127.0.0.1:11434",
	"predict-edit": "https://api.openai.com",
	"sweep":        "",
	"sweepapi":     "https://autocomplete.sweep.dev",
	"zeta":         "",
	"zeta-2":       "",
}

// A modelBlock names a Model setting and the provider setting beside it.
type modelBlock struct{ provider, model string }

var (
	mainBlock = modelBlock{"provider", "model"}
	editBlock = modelBlock{"edit.provider", "edit.model"}
)

// A target is where requests go. Either part may be empty.
type target struct{ provider, baseURL string }

// origin returns the scheme, host and port, or "" when they are unknown.
func (t target) origin() string {
	parsed, err := url.Parse(cmp.Or(t.baseURL, providerHomes[t.provider]))
	if err != nil || parsed.Host == "" {
		return ""
	}
	host, port := strings.ToLower(parsed.Hostname()), cmp.Or(parsed.Port(), map[string]string{"http": "80", "https": "443"}[parsed.Scheme])
	return parsed.Scheme + "://" + net.JoinHostPort(host, port)
}

// A credential is the key of the last layer that set one.
type credential struct {
	key, variable, source string
	// owner is the zero target when the layer named none, and the key follows the user's other layers.
	owner target
	// orphan is set when the layer's own endpoint was unusable.
	orphan bool
}

func (c credential) isSet() bool { return c.key != "" || c.variable != "" }

func (c credential) mayGoTo(t target) bool {
	switch {
	case c.orphan:
		return false
	case c.owner == target{}:
		return true
	case c.owner.origin() == "":
		// It was set for a kind of server whose address was still to come.
		return t.baseURL != "" || t.origin() == ""
	}
	return c.owner.origin() == t.origin()
}

// A route is what the trusted layers say about one block's endpoint.
type route struct {
	target
	credential
	// lostURL and lostProvider name a source whose setting was unusable.
	lostURL, lostProvider string
}

func (b modelBlock) trace(layers []*layer) route {
	var r route
	for _, l := range layers {
		if !l.trusted {
			continue
		}
		provider, _ := l.text(b.provider)
		baseURL, setsURL := l.text(b.model + ".base_url")
		switched := r.provider != "" && provider != r.provider
		r.provider = cmp.Or(provider, r.provider)
		if setsURL {
			r.baseURL = baseURL
		}
		if l.lostURL {
			r.lostURL = l.source
		}
		if l.lostProvider {
			r.lostProvider = l.source
		}
		key, setsKey := l.text(b.model + ".api_key")
		variable, setsVariable := l.text(b.model + ".api_key_env")
		if !setsKey && !setsVariable {
			continue
		}
		r.credential = credential{key: key, variable: variable, source: l.source, orphan: baseURL == "" && (l.lostURL || l.lostProvider)}
		switch {
		case baseURL == "" && provider == "":
		case baseURL == "" && switched:
			// An inherited URL was meant for the earlier provider.
			r.owner = target{provider: provider}
		default:
			r.owner = r.target
		}
	}
	return r
}

// resolve puts the route's key in model, and returns the provider to use.
func (b modelBlock) resolve(r route, model *Model, env map[string]string) (string, []Problem) {
	model.APIKey, model.APIKeyEnv = "", ""
	lost := r.lostURL
	if r.provider == "" && (r.isSet() || r.baseURL != "") {
		r.provider, lost = "chat", cmp.Or(r.lostURL, r.lostProvider)
	}
	switch {
	case r.provider == "" || r.provider == builtin:
		return builtin, nil
	case lost != "" && r.baseURL == "":
		// A slip must not send code to a default server that the user never chose.
		return builtin, []Problem{{Source: lost, Message: b.provider + " stays builtin until this is mended, as it may name the server to use"}}
	case !r.isSet():
		return r.provider, nil
	case !r.mayGoTo(r.target):
		where := cmp.Or(r.origin(), "the "+r.provider+" provider")
		message := fmt.Sprintf("the key set here is not sent to %s, as it was set for another endpoint: set a key beside %s.base_url", where, b.model)
		return r.provider, []Problem{{Source: r.source, Message: message}}
	}
	model.APIKey, model.APIKeyEnv = cmp.Or(r.key, strings.TrimSpace(env[r.variable])), r.variable
	if model.APIKey == "" {
		message := fmt.Sprintf("%s.api_key_env names %s, which is not set in the editor's environment", b.model, r.variable)
		return r.provider, []Problem{{Source: r.source, Message: message}}
	}
	return r.provider, nil
}
