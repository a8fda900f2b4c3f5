; Every name is captured with its declarator around it: see `read_declarator`.

(preproc_include path: (_) @module) @import

; Braces that `#if` leaves unbalanced make the functions below seem nested.
((function_definition type: (_)? @type declarator: (_) @name body: (_) @body) @definition.function
  (#set! never-local))
(preproc_function_def name: (_) @name) @definition.macro
(preproc_def name: (_) @name value: (_)) @definition.macro
(preproc_params (identifier) @parameter)

(type_definition
  type: [
    (struct_specifier !name body: (_) @body)
    (union_specifier !name body: (_) @body)
  ]
  .
  declarator: (_) @name) @definition.class
(type_definition type: (enum_specifier !name body: (_) @body) . declarator: (_) @name) @definition.enum
(type_definition
  type: [
    (struct_specifier name: (_) @type)
    (union_specifier name: (_) @type)
    (enum_specifier name: (_) @type)
  ]
  declarator: (_) @name) @definition.type
(type_definition type: (_) @type declarator: (_) @name) @definition.type
(struct_specifier name: (_) @name body: (_) @body) @definition.class
(union_specifier name: (_) @name body: (_) @body) @definition.class
(enum_specifier name: (_) @name body: (_) @body) @definition.enum

(field_declaration type: (_) @type declarator: (_) @name) @definition.variable
(declaration type: (_) @type declarator: (_) @name) @definition.variable

(parameter_declaration type: (_) @type declarator: (_) @parameter)
((parameter_declaration type: (_) @type @parameter !declarator) (#not-eq? @type "void"))
(variadic_parameter) @parameter.rest
(parameter_declaration declarator: (function_declarator parameters: (_) @scope))

(call_expression) @call
(comment) @comment
