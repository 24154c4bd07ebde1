package routes

import "embed"

// SourceCode is this folder, which is part of the identity of the indexes that it helps to make.
//
//go:embed *
var SourceCode embed.FS
