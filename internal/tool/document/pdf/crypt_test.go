package pdf

import (
	"errors"
	"testing"
)

// The values were made by another implementation, pypdf, with the empty password.
func TestEncryption(t *testing.T) {
	for _, c := range []struct{ name, lock, user, content string }{
		{"RC4-40", "/V 1/R 2/Length 40/P 4294967292" +
			"/O<c92422687facee686e373f10b5c7d04738053152f7e2ee30e11c69ec442576ab>",
			"d1d4e73afab6e1ec529eb884ac6f7958983b04595d7df2d7dfe17e0e00e4d1f9", "68719f2a00a59dbc838f7d462d"},
		{"RC4-128", "/V 2/R 3/Length 128/P 4294967292" +
			"/O<566fa873ee33c797cd3b904fdadf814afa34df9a38f6ed41b984e2c6da2aa6f5>",
			"78bef461b7e6da4ffeca63b85e213b5628bf4e5e4e758a4164004e56fffa0108", "a6d80989da3bc88a28ea73dce6"},
		{"AES-128", "/V 4/R 4/Length 128/P 4294967292/StmF/C/StrF/C/CF<</C<</CFM/AESV2>>>>" +
			"/O<566fa873ee33c797cd3b904fdadf814afa34df9a38f6ed41b984e2c6da2aa6f5>",
			"78bef461b7e6da4ffeca63b85e213b5628bf4e5e4e758a4164004e56fffa0108", "aad8a332efbb70a9c88f11828d18ba8de2e6182e01ebc4e5c5ff157315b61e4e"},
		{"AES-256", "/V 5/R 6/Length 256/P 4294967292/StmF/C/StrF/C/CF<</C<</CFM/AESV3>>>>" +
			"/UE<733dd81220f26dd844f85187992ad48f2b9917f56d6fc099aedac509b96b9d97>",
			"59bb035908168536a67373e755778ada77cca66eb80d73060436e9045363bcde17f870049270ad17abb29db0221d836c", "4c08ea87d85b6065d8b780500432363aa565f50027fd08269d05a0d04c5da529"},
	} {
		t.Run(c.name, func(t *testing.T) {
			locked := func(user string) []byte {
				return fileOf("/ID[(id)(id)]/Encrypt 5 0 R", objectsOf("", streamOf("", string(unhex([]byte(c.content)))), "<</Filter/Standard"+c.lock+"/U<"+user+">>>")...)
			}
			if got, err := read(t, locked(c.user)); got != "Open" {
				t.Errorf("got %q, %v", got, err)
			}
			if _, err := Open(locked("0000" + c.user[4:])); !errors.Is(err, ErrPassword) {
				t.Errorf("with another password: %v", err)
			}
		})
	}
}
