javac -g -d classes Named.java
javac -cp classes -d classes Main.java
