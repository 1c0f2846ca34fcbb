javac -d classes Main.java
jar cf main.jar -C classes .
