package a.b;

public class Named {}
