// Package text holds the packages that read, write and search text as people and models write it:
// encodings, CSV, JSON with comments and JSON with slips. They know nothing of tabhand.
package text
