package charset

import "strings"

// UnixLines turns the line ends of Windows and of old Macs into "\n".
func UnixLines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}
