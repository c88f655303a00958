package decode

// generation is how many token lists are kept at least. At most twice as many are.
const generation = 256

// A listCache keeps the token lists that were used last, by the text that they follow.
type listCache struct{ newer, older map[string][]Token }

func (c *listCache) get(key string) ([]Token, bool) {
	tokens, ok := c.newer[key]
	if !ok {
		if tokens, ok = c.older[key]; ok {
			c.put(key, tokens)
		}
	}
	return tokens, ok
}

func (c *listCache) put(key string, tokens []Token) {
	if c.newer == nil || len(c.newer) >= generation {
		c.newer, c.older = map[string][]Token{}, c.newer
	}
	c.newer[key] = tokens
}
