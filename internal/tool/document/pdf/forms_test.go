package pdf

import (
	"fmt"
	"strings"
	"testing"
)

// frame goes round a page, and has a title block of two boxes and a foot.
const frame = "40 40 520 740 re 40 740 m 560 740 l 400 740 m 400 780 l 40 70 m 560 70 l S\n"

// rowsAt draws rows of cells that are given with commas, one row after the other.
func rowsAt(x, y int, rows ...string) (content string) {
	for i, row := range rows {
		for column, text := range strings.Split(row, ",") {
			content += at(x+70*column, y-14*i, text)
		}
	}
	return content
}

func markdownTable(rows ...string) string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = "| " + strings.ReplaceAll(row, ",", " | ") + " |"
	}
	lines[0] += "\n|" + strings.Repeat(" --- |", strings.Count(rows[0], ",")+1)
	return strings.Join(lines, "\n")
}

func levelRules(from, to int, ys ...int) (content string) {
	for _, y := range ys {
		content += fmt.Sprintf("%d %d m %d %d l S\n", from, y, to, y)
	}
	return content
}

func uprightRules(from, to int, xs ...int) (content string) {
	for _, x := range xs {
		content += fmt.Sprintf("%d %d m %d %d l S\n", x, from, x, to)
	}
	return content
}

func TestATableInAFrame(t *testing.T) {
	around := frame + column(50, 765, "Acme", "Leeds") + column(410, 765, "Note 7", "May") + at(72, 724, "Sent today.") + at(50, 50, "Thanks")
	for name, rules := range map[string]string{
		"ruled":              rules3x3,
		"without rules":      "",
		"touching the frame": levelRules(40, 560, 712, 696, 684, 670) + uprightRules(670, 712, 170, 270),
	} {
		t.Run(name, func(t *testing.T) {
			wantText(t, pageOf(around+rules+cells3x3()), "Acme\nLeeds\n\nNote 7\nMay\n\nSent today.\n\n"+table3x3+"\n\nThanks")
		})
	}
	t.Run("a header with no dividers", func(t *testing.T) {
		wantText(t, pageOf(levelRules(70, 370, 712, 696, 684, 670)+uprightRules(670, 712, 70, 370)+uprightRules(670, 696, 170, 270)+cells3x3()), table3x3)
	})
}

func TestTablesSideBySide(t *testing.T) {
	in, out := []string{"Source,Sum", "Rents,43", "Seeds,6"}, []string{"Purpose,Cost", "Water,11", "Fence,20", "Skip,2"}
	byRows := func(left, right []string) (content string) {
		for i := range right {
			content += rowsAt(72, 700-14*i, left[min(i, len(left)):min(i+1, len(left))]...) + rowsAt(300, 700-14*i, right[i])
		}
		return content
	}
	captions, both := at(72, 720, "In")+at(300, 720, "Out"), "In\n\n"+markdownTable(in...)+"\n\nOut\n\n"+markdownTable(out...)
	for _, c := range []struct{ name, content, want string }{
		{"drawn in turn", captions + rowsAt(72, 700, in...) + rowsAt(300, 700, out...), both},
		{"with rules of their own", captions + byRows(in, out) + levelRules(70, 200, 696) + levelRules(298, 430, 696), both},
		{"in grids", captions + byRows(in, out) + levelRules(70, 200, 711, 696, 682, 668) + uprightRules(668, 711, 70, 140, 200) +
			levelRules(298, 430, 711, 696, 682, 668, 654) + uprightRules(654, 711, 298, 368, 430), both},
		{"with one header", byRows(in, []string{"Source,Sum", "Fair,5", "Gifts,8"}), markdownTable(in...) + "\n\n" + markdownTable("Source,Sum", "Fair,5", "Gifts,8")},
		{"one wide table", byRows(in, out[:3]), markdownTable("Source,Sum,Purpose,Cost", "Rents,43,Water,11", "Seeds,6,Fence,20")},
		{"one table with groups of figures", rowsAt(72, 700, "Item,Qty,Sum", "Tea,1,2", "Jam,3,4") + rowsAt(300, 700, "Qty,Sum", "5,6", "7,8") + levelRules(70, 250, 696) + levelRules(298, 430, 696),
			markdownTable("Item,Qty,Sum,Qty,Sum", "Tea,1,2,5,6", "Jam,3,4,7,8")},
	} {
		t.Run(c.name, func(t *testing.T) { wantText(t, pageOf(c.content), c.want) })
	}
}

func TestCellsOfSeveralLines(t *testing.T) {
	level, upright := levelRules(70, 400, 712, 694, 664, 634), uprightRules(634, 712, 70, 140, 210, 280, 400)
	for _, c := range []struct{ name, first, second string }{
		{"a day over its time", "2025-04-05", "09:00"}, {"two days", "01.04.2025", "30.04.2025"}, {"words", "Chess club", "final"},
	} {
		for rulesName, rules := range map[string]string{"a grid": level + upright, "level rules": level, "space": ""} {
			for _, drop := range []int{0, 6} { // Single lines are set at the top, or at the middle.
				content := rules + rowsAt(72, 700, "No,From,Until,Fee")
				for i, y := range []int{682, 652} {
					content += at(72, y-drop, fmt.Sprint("B-30", i)) + column(142, y, c.first, c.second) + column(212, y, c.first, c.second) + at(282, y-drop, "2.50")
				}
				cells := strings.Repeat(c.first+" "+c.second+",", 2)
				t.Run(fmt.Sprint(c.name, " in ", rulesName, drop), func(t *testing.T) {
					wantText(t, pageOf(content), markdownTable("No,From,Until,Fee", "B-300,"+cells+"2.50", "B-301,"+cells+"2.50"))
				})
			}
		}
	}
}

func TestDrawnCheckBoxes(t *testing.T) {
	const square, circle = "72 699 9 9 re ", "72 703.5 m 72 706 74 708 76.5 708 c 79 708 81 706 81 703.5 c 81 701 79 699 76.5 699 c 74 699 72 701 72 703.5 c "
	const tick = "74 703 m 76 701 l 80 707 l S "
	for name, c := range map[string]struct{ empty, mark string }{
		"a tick":                {square + "S ", tick},
		"a cross":               {square + "S ", "72 699 m 81 708 l 72 708 m 81 699 l S "},
		"a letter":              {square + "S ", set("F", 9, 73, 700, "X")},
		"a smaller square":      {square + "S ", "74 701 5 5 re f "},
		"filled in":             {square + "S ", square + "f "},
		"white on a colour":     {"1 g " + square + "B ", "0 0 1 rg " + square + "f " + tick},
		"an outline with holes": {square + "72.5 699.5 8 8 re f* ", tick},
		"four strokes":          {levelRules(72, 81, 699, 708) + uprightRules(699, 708, 72, 81), tick},
		"a radio button":        {circle + "S ", "74 701 5 5 re f "},
	} {
		t.Run(name, func(t *testing.T) {
			wantText(t, pageOf("q "+c.empty+c.mark+"Q "+at(90, 700, "Tea")+"1 0 0 1 0 -16 cm "+c.empty+at(90, 700, "Jam")), "- ☑ Tea\n- ☐ Jam")
		})
	}
	for name, c := range map[string]struct{ drawn, want string }{
		"the key to a chart": {"1 0 0 rg " + square + "B ", "Tea"},
		"an icon":            {circle + "S " + tick, "Tea"},
		"a framed digit":     {square + "S " + set("F", 9, 74, 700, "7"), "7 Tea"},
		"boxes for letters":  {square + "63 699 9 9 re S ", "Tea"},
	} {
		t.Run(name, func(t *testing.T) { wantText(t, pageOf(c.drawn+at(90, 700, "Tea")), c.want) })
	}
}
