package pdf

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/md5"
	"crypto/rc4"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/binary"
	"slices"
)

// passwordPad is what the standard fills a password up with, and so stands for the empty one.
const passwordPad = "\x28\xbf\x4e\x5e\x4e\x75\x8a\x41\x64\x00\x4e\x56\xff\xfa\x01\x08\x2e\x2e\x00\xb6\xd0\x68\x3e\x80\x2f\x0c\xa9\xfe\x64\x53\x69\x7a"

// decrypter reads a file that any viewer opens without asking for a password.
type decrypter struct {
	key []byte
	// strings and streams name the method for each: V2 is RC4.
	strings, streams name
}

// unlock sets up decryption, and refuses a file that needs a password.
func (f *file) unlock() {
	lock := f.dict(f.trailer["Encrypt"])
	if lock == nil {
		return
	}
	if f.name(lock["Filter"]) != "Standard" {
		refuse(ErrPassword, "it needs a certificate or a rights server to open")
	}
	d := &decrypter{strings: "V2", streams: "V2"}
	length := min(max(f.int(lock["Length"])/8, 5), md5.Size)
	if f.int(lock["V"]) >= 4 {
		method := func(key name) name { return f.name(f.dict(f.dict(lock["CF"])[f.name(lock[key])])["CFM"]) }
		d.strings, d.streams, length = method("StrF"), method("StmF"), md5.Size
	}
	if revision := f.int(lock["R"]); revision >= 5 {
		d.key = modernKey(revision, []byte(as[string](f, lock["U"])), []byte(as[string](f, lock["UE"])))
	} else {
		d.key = f.legacyKey(lock, revision, length)
	}
	if d.key == nil {
		refuse(ErrPassword, "it needs a password to open")
	}
	f.cipher = d
	clear(f.objects)
	clear(f.packs)
}

func (f *file) legacyKey(lock dict, revision, length int) []byte {
	var id string
	if ids := f.list(f.trailer["ID"]); len(ids) > 0 {
		id = as[string](f, ids[0])
	}
	owner := as[string](f, lock["O"])
	seed := binary.LittleEndian.AppendUint32([]byte(passwordPad+owner[:min(len(owner), 32)]), uint32(int64(f.number(lock["P"]))))
	seed = append(seed, id...)
	if covered, stated := f.get(lock["EncryptMetadata"]).(bool); revision >= 4 && stated && !covered {
		seed = append(seed, 0xff, 0xff, 0xff, 0xff)
	}
	sum := md5.Sum(seed)
	proof := withRC4(sum[:5], []byte(passwordPad))
	if revision < 3 {
		length = 5
	} else {
		for range 50 {
			sum = md5.Sum(sum[:length])
		}
		start := md5.Sum([]byte(passwordPad + id))
		proof = start[:]
		for round := range byte(20) {
			key := slices.Clone(sum[:length])
			for i := range key {
				key[i] ^= round
			}
			proof = withRC4(key, proof)
		}
	}
	if !bytes.HasPrefix([]byte(as[string](f, lock["U"])), proof) {
		return nil
	}
	return sum[:length]
}

func modernKey(revision int, user, wrapped []byte) []byte {
	if len(user) < 48 || len(wrapped) < 32 || !bytes.Equal(hashEmpty(revision, user[32:40]), user[:32]) {
		return nil
	}
	return fromCBC(hashEmpty(revision, user[40:48]), make([]byte, aes.BlockSize), wrapped[:32])
}

// hashEmpty is the standard's hash of the empty password with a salt.
func hashEmpty(revision int, salt []byte) []byte {
	first := sha256.Sum256(salt)
	key := first[:]
	for round := 1; revision >= 6; round++ {
		mixed := bytes.Repeat(key, 64)
		block, _ := aes.NewCipher(key[:16]) // Any 16 bytes are a key.
		cipher.NewCBCEncrypter(block, key[16:32]).CryptBlocks(mixed, mixed)
		sum := 0
		for _, c := range mixed[:16] {
			sum += int(c)
		}
		hash := sha256.New()
		switch sum % 3 {
		case 1:
			hash = sha512.New384()
		case 2:
			hash = sha512.New()
		}
		hash.Write(mixed)
		if key = hash.Sum(nil); round >= 64 && int(mixed[len(mixed)-1]) <= round-32 {
			break
		}
	}
	return key[:32]
}

func (d *decrypter) decrypt(method name, id ref, data []byte) []byte {
	key := d.key
	if method == "V2" || method == "AESV2" {
		seed := slices.Concat(key, []byte{byte(id.number), byte(id.number >> 8), byte(id.number >> 16), byte(id.generation), byte(id.generation >> 8)})
		if method == "AESV2" {
			seed = append(seed, "sAlT"...)
		}
		sum := md5.Sum(seed)
		key = sum[:min(len(key)+5, md5.Size)]
	}
	switch method {
	case "V2":
		return withRC4(key, data)
	case "AESV2", "AESV3":
		if len(data) < 2*aes.BlockSize {
			return nil
		}
		plain := fromCBC(key, data[:aes.BlockSize], data[aes.BlockSize:])
		if size := len(plain); size > 0 && plain[size-1] <= aes.BlockSize {
			plain = plain[:size-int(plain[size-1])]
		}
		return plain
	}
	return data
}

func withRC4(key, data []byte) []byte {
	stream, err := rc4.NewCipher(key)
	if err != nil {
		return nil
	}
	out := make([]byte, len(data))
	stream.XORKeyStream(out, data)
	return out
}

func fromCBC(key, start, data []byte) []byte {
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil
	}
	out := make([]byte, len(data)-len(data)%aes.BlockSize)
	cipher.NewCBCDecrypter(block, start).CryptBlocks(out, data[:len(out)])
	return out
}
