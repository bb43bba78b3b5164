package files

import (
	"io/fs"
	"os"
)

// withoutWaiting is not needed where pipes do not live among files.
const withoutWaiting = 0

// keepOwner leaves the file with the access list of its folder.
func keepOwner(*os.File, fs.FileInfo) {}
