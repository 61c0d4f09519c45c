module measure

go 1.23

require ladder v0.0.0

replace ladder => ../../../lib/bindings/go
