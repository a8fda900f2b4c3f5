; What TypeScript's grammar writes differently.

(function_declaration name: (_) @name body: (_) @body) @definition.function
(generator_function_declaration name: (_) @name body: (_) @body) @definition.function
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition.function

((method_definition name: (_) @name body: (_) @body) @definition.constructor
  (#eq? @name "constructor"))
((method_definition "get" name: (_) @name body: (_) @body) @definition.property
  (#set! member))
((method_definition name: (_) @name body: (_) @body) @definition.function
  (#set! member))
(field_definition
  property: (_) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @definition.function
(field_definition property: (_) @name value: (_)? @value) @definition.variable
(class_heritage [(identifier) (member_expression)] @base)

(variable_declarator
  name: (identifier) @name value: (class body: (_) @body)) @definition.class
(variable_declarator name: (identifier) @name value: (_)? @value) @definition.variable

(formal_parameters (identifier) @parameter)
(formal_parameters (assignment_pattern left: (identifier) @parameter.optional))
(formal_parameters (rest_pattern (identifier) @parameter.rest))
(formal_parameters [(object_pattern) (array_pattern)] @parameter)

((assignment_expression
  left: (member_expression
    object: (member_expression object: (identifier) @owner property: (_) @_prototype)
    property: (_) @name)
  right: (function_expression body: (_) @body)) @definition.method
  (#eq? @_prototype "prototype"))
