fun answer() = 42
