package lib.sub;

public class Item {
  @Override public String toString() { return "item"; }
}
