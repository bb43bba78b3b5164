// Package text holds the packages that read and write text as people save it: encodings, CSV and
// JSON with comments. They know nothing of tabhand.
package text
