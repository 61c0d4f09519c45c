module ladder

go 1.23
