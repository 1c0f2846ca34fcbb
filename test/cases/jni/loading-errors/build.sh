javac -J-XX:TieredStopAtLevel=1 -d classes Main.java
mkdir inner && mv classes/Inner.class inner/
include=$(dirname "$(dirname "$(readlink -f "$(command -v javac)")")")/include
for version in 0x10008 0x7f0000; do
    cc -shared -fPIC -I"$include" -I"$include/linux" -DVERSION=$version version.c -o lib$version.so
done
echo "This is no library, but it is long enough to have the header of one, if it were one." >libtext.so
