; A global using holds in every file of its project.
((using_directive "global" !name [(identifier) (qualified_name)] @module) @reexport (#set! name "*"))
(using_directive "global" name: (_) @alias (_) @module) @reexport
(using_directive name: (_) @alias (_) @module) @import
((using_directive !name [(identifier) (qualified_name) (generic_name)] @module) @import (#set! name "*"))

(namespace_declaration name: (_) @name body: (_) @body) @definition.namespace
(file_scoped_namespace_declaration name: (_) @name) @definition.namespace
(class_declaration name: (_) @name body: (_)? @body) @definition.class
(struct_declaration name: (_) @name body: (_)? @body) @definition.class
(record_declaration name: (_) @name body: (_)? @body) @definition.class
(interface_declaration name: (_) @name body: (_)? @body) @definition.interface
(enum_declaration name: (_) @name body: (_) @body) @definition.enum
(delegate_declaration name: (_) @name) @definition.type
(base_list [(identifier) (generic_name) (qualified_name)] @base)
(primary_constructor_base_type type: (_) @base)

(method_declaration returns: (_) @type name: (_) @name body: (_)? @body) @definition.function
(local_function_statement type: (_) @type name: (_) @name body: (_)? @body) @definition.function
(constructor_declaration name: (_) @name body: (_)? @body) @definition.constructor
((destructor_declaration body: (_) @body) @definition.method (#set! name "Finalize"))
((operator_declaration type: (_) @type body: (_)? @body) @definition.method (#set! name "operator"))
((conversion_operator_declaration type: (_) @type body: (_)? @body) @definition.method (#set! name "operator"))
(property_declaration type: (_) @type name: (_) @name . (_) @body) @definition.property
(event_declaration type: (_) @type name: (_) @name accessors: (_) @body) @definition.property
((indexer_declaration type: (_) @type parameters: (_) . (_) @body) @definition.property (#set! name "Item"))
(field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @name))) @definition.variable
(event_field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @name))) @definition.variable
(enum_member_declaration name: (_) @name) @definition.variable
; The parameters of a primary constructor are in sight throughout the type.
(record_declaration (parameter_list (parameter type: (_) @type name: (_) @name) @definition.variable))
(class_declaration (parameter_list (parameter type: (_) @type name: (_) @name) @definition.variable))

; The receiver of an extension method is not counted among a call's arguments.
((parameter (modifier) @_modifier type: (_) @type name: (_) @local) (#eq? @_modifier "this"))
(parameter type: (_)? @type name: (_) @parameter .)
(parameter type: (_)? @type name: (_) @parameter.optional "=")
(parameter_list type: (array_type type: (_) @type) . name: (_) @parameter.rest)
(parameter_list type: (generic_name) . name: (_) @parameter.rest)
(implicit_parameter) @parameter
[(lambda_expression) (anonymous_method_expression)] @scope
[(for_statement) (foreach_statement) (catch_clause)] @block

(variable_declaration type: (implicit_type) (variable_declarator name: (_) @local (_) @value))
(variable_declaration type: (_) @type (variable_declarator name: (_) @local))
((foreach_statement type: (_) @type left: (identifier) @local right: (_) @value) (#set! step "[]"))
(catch_declaration type: (_) @type name: (_) @local)
(declaration_expression type: (_) @type name: (_) @local)
(declaration_pattern type: (_) @type name: (_) @local)
(recursive_pattern type: (_)? @type name: (_) @local)
(parenthesized_variable_designation name: (_) @local)

(invocation_expression arguments: (_) @arguments) @call
(constructor_initializer (argument_list) @arguments) @call
(object_creation_expression arguments: (_)? @arguments) @construct
; In `Store store = new();` the declaration names what is constructed.
(variable_declaration (variable_declarator (implicit_object_creation_expression (argument_list) @arguments))) @construct
[(comment) (documentation_comment)] @comment
(attribute_list) @decorator
