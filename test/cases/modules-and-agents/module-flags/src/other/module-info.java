module other {}
