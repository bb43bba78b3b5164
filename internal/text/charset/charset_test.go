package charset

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"
)

func saved(t *testing.T, enc Encoding, text string) []byte {
	t.Helper()
	data, err := enc.Encode(text)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestEvenShortFilesAreReadAsTheyWereSaved(t *testing.T) {
	samples := map[string][]string{
		GBK: {"你好", "中文", "张三,李四\n", "姓名,金额\r\n王伟,12\r\n", "联通", "系统", "价格:5元", "这是一个测试文件。", "name=北京\n", "繁體中文的檔案內容", "使用Python编程",
			strings.Repeat("plain,ascii\n", 1000) + "合计,3\n"},
		ShiftJIS: {"こんにちは", "日本語", "東京,100\n", "名前,金額\r\n山田,12\r\n", "テスト", "売上", "ﾌﾘｺﾐ ﾔﾏﾀﾞ ﾀﾛｳ,500\n", "表示\\能力", "Pythonの勉強"},
		Windows1252: {"café", "Müller", "Größe", "It’s 5 €", "“Hello”", "ação;informações\r\n", "l’école", "£5", "20°C", "Ångström", "¿Qué año?", "naïve résumé", "créée",
			"SÃO PAULO", "Straße – groß", "Crème brûlée,12\n", "Äpfel"},
		UTF8: {"", "a", "é", "你好", "да", "Ελλάδα", "😀", "Việt Nam ơi", "\x1b[31mred\x1b[0m\n", "a\x01b\x01c\n", "½ × 2", "name,city,amount\nMül\x00ler,Köln,12.50\n"},
	}
	wide := []string{"a", "hello\r\n", "姓名,金额\r\n", "这是一个测试文件。", "こんにちは世界", "Привет, мир\n", "café 😀\n", "안녕하세요 세계\n"}
	samples[UTF16LE], samples[UTF16BE] = wide, wide
	for name, texts := range samples {
		for _, want := range texts {
			for _, marked := range []bool{false, true} {
				if marked && !strings.HasPrefix(name, "utf") {
					continue
				}
				data := saved(t, Encoding{Name: name, BOM: marked}, want)
				got, enc, err := Decode(data)
				if err != nil || got != want || !bytes.Equal(saved(t, enc, got), data) {
					t.Errorf("%.30q in %s was read as %.30q in %v: %v", want, name, got, enc, err)
				}
				if enc.Unsure && len(data) > 10 {
					t.Errorf("%.30q in %s: %s", want, name, enc.Doubt())
				}
			}
		}
	}
}

func TestAGuessIsCalledOneAndANameSettlesIt(t *testing.T) {
	for name, want := range map[string]string{"windows-1251": "Привет, как дела?", "big5": "這是一個測試檔案", "cp932": "ﾀﾅｶｲ"} {
		enc, err := Named(name)
		if err != nil {
			t.Fatal(err)
		}
		data := saved(t, enc, want)
		if got, guess, _ := Decode(data); got != want && !strings.Contains(guess.Doubt(), "ambiguous") {
			t.Errorf("%s was read as %q in %v without a doubt", name, got, guess)
		}
		if got, told, err := DecodeAs(data, name); got != want || told.Unsure || err != nil {
			t.Errorf("as %s it is %q: %v", name, got, err)
		}
	}
	if _, _, err := DecodeAs(nil, "klingon"); err == nil {
		t.Error("an unknown name was accepted")
	}
}

func TestOneDamagedByteDoesNotChangeTheEncoding(t *testing.T) {
	if got, enc, _ := Decode([]byte("naïve 你好，世界 \xe4\xb8")); got != "naïve 你好，世界 \ufffd" {
		t.Errorf("got %q in %v", got, enc)
	}
}

func TestBinaryDataIsNotText(t *testing.T) {
	random := rand.NewChaCha8([32]byte{1})
	for range 20 {
		data := make([]byte, 600)
		_, _ = random.Read(data)
		data[7] = 0
		if _, enc, err := Decode(data); !errors.Is(err, ErrBinary) {
			t.Fatalf("noise was taken for %v", enc)
		}
	}
	for _, data := range []string{"\x00\x00\x00\x00", "\x7fELF\x02\x01\x01\x00\x00\x00", "PK\x03\x04\x14\x00\x00\x00", "\x00\x01\x02\x03\xff\xfe", "abc\x00def"} {
		if _, enc, err := Decode([]byte(data)); !errors.Is(err, ErrBinary) {
			t.Errorf("%q was taken for %v", data, enc)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"a\x00b\x00", "\xff\xfe\x00", "\xd6\xd0\xce", "\x93\xfa\x96\x7b", "caf\xe9"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if text, enc, _ := Decode(data); !utf8.ValidString(text) {
			t.Errorf("%q in %v is not UTF-8", text, enc)
		}
	})
}
