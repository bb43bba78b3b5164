package document

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// asCSVAndXLSX extracts the same lines from both formats.
func asCSVAndXLSX(t *testing.T, lines []string) [2]conversion {
	t.Helper()
	var sheet strings.Builder
	for _, line := range lines {
		sheet.WriteString("<row>")
		for text := range strings.SplitSeq(line, ",") {
			sheet.WriteString(`<c t="inlineStr"><is><t>` + text + "</t></is></c>")
		}
		sheet.WriteString("</row>")
	}
	return [2]conversion{
		read(t, "a.csv", strings.Join(lines, "\r\n"), options{Format: "csv"}),
		read(t, "a.xlsx", workbookFile(sheet.String()), options{Format: "csv", Sheet: "March"}),
	}
}

func TestTheHeaderIsFoundAndTitlesAreNamed(t *testing.T) {
	const statement = "Date,Text,Amount/2024-01-02,Tea,-4.50/2024-01-03,Pay,100"
	for _, c := range []struct{ above, table, note string }{
		{"", "Name,Amount,,/Ann,5,,/Bob,6,,/Cy,7,,/Di,8,late,see mail", ""},
		{"", "Name,Amount,,/Ann,,,/Di,none,late,see mail/Ed,6,,", ""},
		{"", "Name,/Ann,/Bob,/Cy,paid", ""},
		{"", "Name,/Ann,/Bob,paid/Cy,paid", ""},
		{"", "Opening,,,100/2024-01-02,Tea,-4,96/2024-01-03,Pay,10,106", ""},
		{"Account,123/Owner,Jo//", statement, `"Account 123", "Owner Jo"`},
		{"Account,123,/Owner,Jo,/,,/", statement, `"Account 123", "Owner Jo"`},
		{"Account,123/Owner,Jo/", statement, `"Account 123", "Owner Jo"`},
		{"Bank//Owner,Jo/Period,2024-01-01,2024-01-31//", statement, `"Bank", "Owner Jo", "Period 2024-01-01 2024-01-31"`},
		{"Account,123/Owner,Jo//", "Date,Amount/2024-01-02,5", `"Account 123", "Owner Jo"`},
		{"Sales/", "Region,2023,2024/North,1,2", `"Sales"`},
		{"Staff/", "Name,City/Ann,Paris", `"Staff"`},
	} {
		for _, got := range asCSVAndXLSX(t, strings.Split(c.above+c.table, "/")) {
			same(t, c.above+c.table, got.Text, strings.ReplaceAll(c.table, "/", "\n"))
			if notes := strings.Join(got.Notes, ""); strings.Contains(notes, "Left out") != (c.note != "") || !strings.Contains(notes, c.note) {
				t.Errorf("%s%s has the notes %q", c.above, c.table, notes)
			}
		}
	}
	for _, got := range asCSVAndXLSX(t, strings.Split("Name,Sum/Ann,5/Bob,6//"+statement, "/")) {
		if got.Tables != 2 || !strings.Contains(got.Text, "Name,Sum\nAnn,5\nBob,6\n") {
			t.Errorf("two tables gave %+v", got)
		}
	}
}

// Whatever the shape, each cell is in the table or named as left out. Rows of a name and an amount
// are always in the table, however sparse their other columns.
func TestBulkNoRowIsLost(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 1))
	for round := range 400 {
		ledger, width := round%2 == 0, 2+random.IntN(4)
		var lines, cells []string
		if ledger && random.IntN(2) == 0 {
			lines = append(lines, "Name,Amount")
		}
		for range 1 + random.IntN(8) {
			row := make([]string, width)
			for column := range row {
				switch kind := random.IntN(4); {
				case ledger && column == 1, kind == 0 && (!ledger || column > 1):
					row[column] = fmt.Sprint(5000 + len(cells))
				case ledger && column == 0, kind == 1, cells == nil:
					row[column] = fmt.Sprintf("word%dx", len(cells))
				default:
					continue
				}
				cells = append(cells, row[column])
			}
			if lines = append(lines, strings.Join(row, ",")); random.IntN(5) == 0 {
				lines = append(lines, "")
			}
		}
		for _, got := range asCSVAndXLSX(t, lines) {
			for _, text := range cells {
				if !strings.Contains(got.Text, text) && (ledger || !strings.Contains(strings.Join(got.Notes, ""), text)) {
					t.Fatalf("%q lost %s: %+v", lines, text, got)
				}
			}
		}
	}
}
