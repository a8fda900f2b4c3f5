; An element whose name starts in lower case is the platform's own.
([(jsx_opening_element name: (_) @_tag) (jsx_self_closing_element name: (_) @_tag)] @call
  (#match? @_tag "^[A-Z_$]|[.]"))
