(package_clause (_) @package)
(import_spec name: (dot) path: (_) @module (#set! name "*")) @import
(import_spec name: (package_identifier) @alias path: (_) @module) @import
(import_spec !name path: (_) @module) @import

(function_declaration name: (_) @name result: (_)? @type body: (_)? @body) @definition.function
(method_declaration
  receiver: (parameter_list (parameter_declaration name: (_)? @receiver type: (_) @owner))
  name: (_) @name
  result: (_)? @type
  body: (_)? @body) @definition.method
(method_elem name: (_) @name result: (_)? @type) @definition.method

(type_spec name: (_) @name type: (struct_type (field_declaration_list) @body)) @definition.class
(type_spec name: (_) @name type: (interface_type)) @definition.interface
(type_spec name: (_) @name type: (_) @type) @definition.type
(type_alias name: (_) @name type: (_) @type) @definition.type

; An embedded type is a base, and also a field that has the type's name.
(field_declaration !name type: (_) @base)
(field_declaration !name type: (type_identifier) @name @type @definition.variable)
(field_declaration !name type: (qualified_type name: (_) @name) @type @definition.variable)
(interface_type (type_elem (_) @base))
(field_declaration name: (_) @name type: (_) @type) @definition.variable

(_ parameters: (parameter_list [
  (parameter_declaration name: (_) @parameter type: (_) @type)
  (parameter_declaration !name type: (_) @type @parameter)
]))
(variadic_parameter_declaration name: (_) @parameter.rest type: (_) @type)
(variadic_parameter_declaration !name type: (_) @type @parameter.rest)
[(func_literal) (function_type)] @scope
[(if_statement) (for_statement)] @block

(var_spec name: (_) @name type: (_)? @type value: (expression_list . (_) @value)?) @definition.variable
(const_spec name: (identifier) @name type: (_)? @type) @definition.variable

; `new(T)` and `make(T)` take the type as an argument.
((short_var_declaration
  left: (expression_list . (identifier) @local)
  right: (expression_list
    . (call_expression function: (identifier) @_maker arguments: (argument_list . (_) @type))))
  (#any-of? @_maker "new" "make"))
(short_var_declaration
  left: (expression_list . (identifier) @local) right: (expression_list . (_) @value))
((short_var_declaration
  left: (expression_list . (_) . (identifier) @local) right: (expression_list . (call_expression) @value .))
  (#not-any-of? @local "err" "ok" "_")
  (#set! step "(second)"))
((short_var_declaration
  left: (expression_list . (_) . (_) . (identifier) @local)
  right: (expression_list . (call_expression) @value .))
  (#not-any-of? @local "err" "ok" "_")
  (#set! step "(third)"))
(short_var_declaration left: (expression_list (_) . (identifier) @local))
((range_clause left: (expression_list (_) . (identifier) @local) right: (_) @value)
  (#set! step "[]"))
(range_clause left: (expression_list . (identifier) @local))
(type_switch_statement alias: (expression_list (identifier) @local))

(call_expression) @call
(composite_literal type: [(type_identifier) (qualified_type) (generic_type)]) @construct
(comment) @comment
