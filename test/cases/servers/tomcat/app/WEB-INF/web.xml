<web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0" metadata-complete="true">
  <servlet>
    <servlet-name>counter</servlet-name>
    <servlet-class>Counter</servlet-class>
  </servlet>
  <servlet-mapping>
    <servlet-name>counter</servlet-name>
    <url-pattern>/count</url-pattern>
  </servlet-mapping>
</web-app>
