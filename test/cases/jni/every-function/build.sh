javac -J-XX:TieredStopAtLevel=1 -encoding UTF-8 -d classes Main.java
mv classes/Late.class Late.bin
include=$(dirname "$(dirname "$(readlink -f "$(command -v javac)")")")/include
c++ -std=c++17 -shared -fPIC -pthread -I"$include" -I"$include/linux" every.cpp -o libevery.so
