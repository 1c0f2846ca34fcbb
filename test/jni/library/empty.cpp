// A library of which only the name, or what it is linked to, matters.
