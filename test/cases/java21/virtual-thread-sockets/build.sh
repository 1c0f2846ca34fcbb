IFS=: read -ra homes <<<"$CLASSLOAD_TEST_JDKS"
for home in "${homes[@]}"; do
    "$home/bin/javac" --release 21 -encoding UTF-8 -d classes *.java && exit
done
exit 1
