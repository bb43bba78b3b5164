package charset

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"slices"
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

func TestUnicodeIsKnownForCertain(t *testing.T) {
	wide := []string{"a", "hello\r\n", "姓名,金额\r\n", "一,二\n", "Привет, мир\n", "café 😀\n", "안녕하세요 세계\n"}
	for name, texts := range map[string][]string{
		UTF8:    {"", "a", "é", "你好", "да", "Ελλάδα", "😀", "Việt Nam ơi", "\x1b[31mred\x1b[0m\n", "a\x01b\x01c\n", "½ × 2", "name,city,amount\nMül\x00ler,Köln,12.50\n"},
		UTF16LE: wide, UTF16BE: wide,
	} {
		for _, want := range texts {
			for _, enc := range []Encoding{{Name: name}, {Name: name, BOM: true}} {
				if got, found, err := Decode(saved(t, enc, want)); err != nil || got != want || found != enc {
					t.Errorf("%q in %v was read as %q in %v: %v", want, enc, got, found, err)
				}
			}
		}
	}
}

func TestOlderEncodingsAreGuessedAndTheGuessIsNamed(t *testing.T) {
	for name, texts := range map[string][]string{
		GBK: {"你好", "姓名,金额\r\n王伟,12\r\n李娜,30\r\n", "name,city\n张三,北京\n李四,上海\n", `{"browser": "managed", "profile": "工作"}`,
			strings.Repeat("plain,ascii\n", 1000) + "合计,3\n"},
		ShiftJIS:       {"こんにちは", "商品,数量\nりんご,3\nみかん,5\n"},
		"big5":         {"這是一個測試檔案"},
		"euc-kr":       {"이름,금액\n김철수,12\n이영희,30\n"},
		Windows1252:    {"café", "Größe", "It’s 5 €", "“Hello”", "ação;informações\r\n", "£5,£7", "20°C", "¿Qué año?", `{"profile": "Büro"}`, "Crème brûlée,12\n"},
		"windows-1250": {"Zamówienie;Płatność\nŚwieże pieczywo;przelew bieżący\nKsiążka dla dzieci;gotówką przy odbiorze\n"},
		"windows-1251": {"Наименование;Количество\nПоставка оборудования;3\nОплата по договору;5\n"},
		"windows-1253": {"Περιγραφή;Ποσό\nΠληρωμή του λογαριασμού;3\nΜεταφορά από την τράπεζα;5\n"},
		"windows-1254": {"Açıklama;Tutar\nMüşteri ödemeleri için;3\nŞirketin çalışanları;5\n"},
		"windows-1255": {"תיאור,סכום\nתשלום של החשבונות,3\nהעברה אל הלקוחות,5\n"},
		"windows-1256": {"الوصف,المبلغ\nدفع الفاتورة في المتجر,3\nتحويل من البنك,5\n"},
	} {
		for _, want := range texts {
			got, enc, err := Decode(saved(t, Encoding{Name: name}, want))
			if err != nil || got != want || !strings.Contains(enc.Doubt(), "guess: it was read as "+enc.Name) {
				t.Errorf("%.30q in %s was read as %.30q in %v: %v", want, name, got, enc, err)
			}
		}
	}
}

func TestANameSettlesTheEncoding(t *testing.T) {
	for name, want := range map[string]string{"windows-1257": "Prekė", "cp932": "ﾀﾅｶｲ"} {
		enc, err := Named(name)
		if err != nil {
			t.Fatal(err)
		}
		if got, told, err := DecodeAs(saved(t, enc, want), name); got != want || told.Doubt() != "" || err != nil {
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

func TestSpliceLeavesAnyBytesAroundAnEditAlone(t *testing.T) {
	random := rand.NewChaCha8([32]byte{2})
	for _, enc := range []Encoding{{Name: UTF8}, {Name: UTF8, BOM: true}, {Name: UTF16LE, BOM: true}, {Name: gb18030}, {Name: ShiftJIS}, {Name: "big5"}, {Name: "euc-kr"}, {Name: "windows-1253"}} {
		bare := Encoding{Name: enc.Name}
		for range 100 {
			noise := make([]byte, 40)
			_, _ = random.Read(noise)
			file := func(word string) []byte {
				return slices.Concat(saved(t, enc, " "), noise, saved(t, bare, "   "+word+"   "), noise)
			}
			at := strings.Index(enc.decode(file("before")), "before")
			if got, err := enc.Splice(file("before"), []Edit{{at, at + len("before"), "after"}}); err != nil || !bytes.Equal(got, file("after")) {
				t.Fatalf("in %v, %q became %q: %v", enc, file("before"), got, err)
			}
		}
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
