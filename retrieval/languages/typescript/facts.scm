(import_require_clause (identifier) @alias source: (_) @module) @import
((export_statement "=" (identifier) @export) (#set! name "default"))
(export_statement declaration: (ambient_declaration (_ name: (_) @export)))

(function_declaration name: (_) @name return_type: (_)? @type body: (_) @body) @definition.function
(generator_function_declaration
  name: (_) @name return_type: (_)? @type body: (_) @body) @definition.function
(function_signature name: (_) @name return_type: (_)? @type) @definition.prototype
(variable_declarator
  name: (identifier) @name
  value: [
    (arrow_function return_type: (_)? @type body: (_) @body)
    (function_expression return_type: (_)? @type body: (_) @body)
  ]) @definition.function

((method_definition name: (_) @name body: (_) @body) @definition.constructor
  (#eq? @name "constructor"))
((method_definition "get" name: (_) @name return_type: (_)? @type body: (_) @body) @definition.property
  (#set! member))
((method_definition name: (_) @name return_type: (_)? @type body: (_) @body) @definition.function
  (#set! member))
(method_signature name: (_) @name return_type: (_)? @type) @definition.function
(abstract_method_signature name: (_) @name return_type: (_)? @type) @definition.function
(public_field_definition
  name: (_) @name value: (arrow_function return_type: (_)? @type body: (_) @body)) @definition.function
(public_field_definition name: (_) @name type: (_)? @type value: (_)? @value) @definition.variable
(interface_body (property_signature name: (_) @name type: (_)? @type) @definition.variable)
(type_alias_declaration
  value: (object_type (property_signature name: (_) @name type: (_)? @type) @definition.variable))
(property_signature
  type: (type_annotation
    (object_type (property_signature name: (_) @name type: (_)? @type) @definition.variable)))
(required_parameter
  [(accessibility_modifier) "readonly"] pattern: (identifier) @name type: (_)? @type) @definition.field

(abstract_class_declaration name: (_) @name body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(type_alias_declaration name: (_) @name value: (object_type) @body) @definition.type
(type_alias_declaration name: (_) @name value: (_) @type) @definition.type
(internal_module name: (_) @name body: (_) @body) @definition.namespace
(extends_clause value: [(identifier) (member_expression)] @base)
(implements_clause (_) @base)
(extends_type_clause type: (_) @base)

(variable_declarator name: (identifier) @name value: (class body: (_) @body)) @definition.class
(variable_declarator name: (identifier) @name type: (_)? @type value: (_)? @value) @definition.variable

(required_parameter pattern: (rest_pattern (identifier) @parameter.rest) type: (_)? @type)
(required_parameter
  pattern: (object_pattern (shorthand_property_identifier_pattern) @key @local) type: (_) @type)
(required_parameter pattern: (_) @parameter.optional type: (_)? @type value: (_))
(required_parameter
  pattern: [(identifier) (object_pattern) (array_pattern)] @parameter type: (_)? @type)
(optional_parameter pattern: (_) @parameter.optional type: (_)? @type)
[(function_type) (constructor_type) (call_signature) (construct_signature)] @scope
