package decode

// generation is how many tokens the kept lists hold at least, once there are that many. They hold at most about twice as many.
const generation = 256 * listSize

// A listCache keeps the token lists that were used last, by the text that they follow.
type listCache struct {
	newer, older map[string][]Token
	// tokens counts those in newer. A list counts as no fewer than listSize, so that empty ones are bounded too.
	tokens int
}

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
	if c.newer == nil || c.tokens >= generation {
		*c = listCache{newer: map[string][]Token{}, older: c.newer}
	}
	c.newer[key] = tokens
	c.tokens += max(len(tokens), listSize)
}
