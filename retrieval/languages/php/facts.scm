(namespace_definition name: (_) @package)
(namespace_use_declaration (namespace_use_clause . (_) @module alias: (_)? @alias) @import)
(namespace_use_declaration
  (namespace_name) @module body: (_ (namespace_use_clause . (_) @name alias: (_)? @alias) @import))
([(include_expression (_) @module) (include_once_expression (_) @module)
  (require_expression (_) @module) (require_once_expression (_) @module)] @import
  (#set! name "*"))

(class_declaration name: (_) @name body: (_) @body) @definition.class
(trait_declaration name: (_) @name body: (_) @body) @definition.class
(interface_declaration name: (_) @name body: (_) @body) @definition.interface
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
((anonymous_class body: (_) @body) @definition.class (#set! name "anonymous"))
(base_clause [(name) (qualified_name)] @base)
(class_interface_clause [(name) (qualified_name)] @base)
(use_declaration [(name) (qualified_name)] @base)

((method_declaration name: (_) @name body: (_)? @body) @definition.constructor
  (#eq? @name "__construct"))
(method_declaration name: (_) @name return_type: (_)? @type body: (_)? @body) @definition.function
(function_definition name: (_) @name return_type: (_)? @type body: (_) @body) @definition.function
; A static property is read with its dollar sign, any other without.
(property_declaration (static_modifier) type: (_)? @type (property_element name: (_) @name)) @definition.variable
(property_declaration type: (_)? @type (property_element name: (_ (name) @name))) @definition.variable
(property_promotion_parameter type: (_)? @type name: (variable_name (name) @name)) @definition.field
((assignment_expression
  left: (member_access_expression object: (variable_name) @_object name: (name) @name)
  right: [(object_creation_expression) (variable_name)] @value) @definition.field
  (#eq? @_object "$this"))
(const_declaration (const_element . (name) @name)) @definition.variable
(enum_case name: (_) @name) @definition.variable
((function_call_expression
  function: (name) @_function arguments: (_ . (argument (_ . (string_content) @name .)))) @definition.variable
  (#eq? @_function "define"))

(simple_parameter type: (_)? @type name: (_) @parameter !default_value)
(simple_parameter type: (_)? @type name: (_) @parameter.optional default_value: (_))
(property_promotion_parameter type: (_)? @type name: (_) @parameter !default_value)
(property_promotion_parameter type: (_)? @type name: (_) @parameter.optional default_value: (_))
(variadic_parameter type: (_)? @type name: (_) @parameter.rest)
[(anonymous_function) (arrow_function)] @scope

(assignment_expression left: (variable_name) @name right: (_) @value) @definition.variable
((foreach_statement . (_) @value . [(variable_name) @local (pair (_) . (variable_name) @local)]) (#set! step "[]"))
(catch_clause type: (_) @type name: (_) @local)
(return_statement [(object_creation_expression) (variable_name) (member_access_expression)] @result)

[(function_call_expression) (member_call_expression) (nullsafe_member_call_expression)
 (scoped_call_expression)] @call
(object_creation_expression . [(name) (qualified_name)]) @construct
(comment) @comment
(attribute_list) @decorator
