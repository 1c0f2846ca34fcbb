javac -encoding UTF-8 -cp /usr/share/java/clojure.jar -d classes *.java
