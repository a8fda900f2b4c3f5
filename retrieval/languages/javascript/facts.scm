; TypeScript shares this file.

(class_declaration name: (_) @name body: (_) @body) @definition.class
((pair
  key: (property_identifier) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition.function
  (#set! member))
(assignment_expression
  left: (member_expression object: (this) property: (_) @name) right: (_) @value) @definition.field

[(arrow_function) (function_expression) (generator_function)] @scope
; The methods of an object that is passed as an argument belong to nothing around it.
(arguments (object) @block)
[(for_statement) (for_in_statement) (catch_clause)] @block

(arrow_function parameter: (_) @parameter)
(catch_clause parameter: (identifier) @local)
((for_in_statement left: (identifier) @local "of" right: (_) @value) (#set! step "[]"))
(assignment_expression
  left: (identifier) @assigned right: [(new_expression) (call_expression) (await_expression)] @value)
(variable_declarator
  name: (object_pattern (shorthand_property_identifier_pattern) @key @name @definition.variable)
  value: (_) @value)
(shorthand_property_identifier_pattern) @local
(pair_pattern value: (identifier) @local)
(array_pattern (identifier) @local)
(return_statement [(new_expression) (call_expression) (identifier) (this) (member_expression)] @result)

(call_expression) @call
(new_expression) @construct
(comment) @comment
(decorator) @decorator
