(package_declaration [(identifier) (scoped_identifier)] @package)
((import_declaration [(identifier) (scoped_identifier)] @module (asterisk)) @import (#set! name "*"))
(import_declaration (scoped_identifier scope: (_) @module name: (_) @name) . ";") @import

(class_declaration name: (_) @name body: (_) @body) @definition.class
(record_declaration name: (_) @name body: (_) @body) @definition.class
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(annotation_type_declaration name: (_) @name body: (_) @body) @definition.interface
(superclass (_) @base)
(super_interfaces (type_list (_) @base))
(extends_interfaces (type_list (_) @base))

(method_declaration type: (_) @type name: (_) @name body: (_)? @body) @definition.function
(constructor_declaration name: (_) @name body: (_) @body) @definition.constructor
(compact_constructor_declaration name: (_) @name body: (_) @body) @definition.constructor
(field_declaration type: (_) @type declarator: (variable_declarator name: (_) @name)) @definition.variable
(constant_declaration type: (_) @type declarator: (variable_declarator name: (_) @name)) @definition.variable
(enum_declaration name: (_) @type body: (enum_body (enum_constant name: (_) @name) @definition.variable))
; A record's component is also the method that reads it.
(record_declaration
  parameters: (formal_parameters (formal_parameter type: (_) @type name: (_) @name) @definition.method))

(formal_parameter type: (_) @type name: (_) @parameter)
(spread_parameter (_) @type . (variable_declarator name: (_) @parameter.rest))
(lambda_expression) @scope
(static_initializer) @scope
(class_body (block) @scope)
(object_creation_expression (class_body) @scope)
(lambda_expression parameters: (identifier) @parameter)
(inferred_parameters (identifier) @parameter)
[(for_statement) (enhanced_for_statement) (catch_clause)] @block

((local_variable_declaration
  type: (_) @_type declarator: (variable_declarator name: (_) @local value: (_) @value))
  (#eq? @_type "var"))
(local_variable_declaration type: (_) @type declarator: (variable_declarator name: (_) @local))
((enhanced_for_statement type: (_) @type name: (_) @local value: (_) @value) (#set! step "[]"))
(resource type: (_) @type name: (_) @local value: (_) @value)
(catch_formal_parameter (catch_type) @type name: (_) @local)
(instanceof_expression right: (_) @type name: (_) @local)
(type_pattern (_) @type . (identifier) @local)

(method_invocation arguments: (_) @arguments) @call
(explicit_constructor_invocation arguments: (_) @arguments) @call
(method_reference (_) (identifier)) @call
(object_creation_expression arguments: (_) @arguments) @construct
[(line_comment) (block_comment)] @comment
[(annotation) (marker_annotation)] @decorator
