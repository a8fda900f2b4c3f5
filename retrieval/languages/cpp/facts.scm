; As in C, every name is captured with its declarator around it.

(preproc_include path: (_) @module) @import
((using_declaration "namespace" (_) @module) @import (#set! name "*"))
(using_declaration . "using" . (qualified_identifier) @module) @import
(namespace_alias_definition name: (_) @alias (_) @module) @import

(namespace_definition name: (namespace_identifier) @name body: (_) @body) @definition.namespace
; Each part of `namespace a::b::c` lies within the one before it.
(namespace_definition name: (_ (namespace_identifier) @name) body: (_) @body) @definition.namespace
(namespace_definition name: (_ (nested_namespace_specifier (namespace_identifier) @name)) body: (_) @body) @definition.namespace

; A function seems nested only where an `#if` has hidden a closing brace.
((function_definition type: (_)? @type declarator: (_) @name body: (_)? @body) @definition.function
  (#set! never-local))
(preproc_function_def name: (_) @name) @definition.macro
(preproc_def name: (_) @name value: (_)) @definition.macro
(preproc_params (identifier) @parameter)

(type_definition type: (struct_specifier !name body: (_) @body) . declarator: (_) @name) @definition.class
(type_definition type: (struct_specifier name: (_) @type) declarator: (_) @name) @definition.type
(type_definition type: (_) @type declarator: (_) @name) @definition.type
(alias_declaration name: (_) @name type: (_) @type) @definition.type
(class_specifier name: (_) @name body: (_) @body) @definition.class
(struct_specifier name: (_) @name body: (_) @body) @definition.class
(union_specifier name: (_) @name body: (_) @body) @definition.class
(enum_specifier name: (_) @name body: (_) @body) @definition.enum
(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base)

; In a function, `File file(path);` is a variable, though the grammar reads a prototype.
(compound_statement
  (declaration type: (_) @type declarator: (function_declarator declarator: (identifier) @name)) @definition.variable)
(declaration type: (_) @type declarator: (init_declarator declarator: (_) @name value: (_) @value)) @definition.variable
(declaration
  type: (_)? @type
  declarator: [
    (identifier) (qualified_identifier) (pointer_declarator) (reference_declarator)
    (array_declarator) (function_declarator) (attributed_declarator)
  ] @name) @definition.variable
(field_declaration type: (_) @type declarator: (_) @name) @definition.variable
((for_range_loop type: (_) @type declarator: (_) @local right: (_) @value) (#set! step "[]"))
(structured_binding_declarator (identifier) @local)

(parameter_declaration type: (_) @type declarator: (_) @parameter)
((parameter_declaration type: (_) @type @parameter !declarator) (#not-eq? @type "void"))
(optional_parameter_declaration type: (_) @type declarator: (_) @parameter.optional)
(variadic_parameter_declaration declarator: (_) @parameter.rest)
(parameter_list "..." @parameter.rest)
[(lambda_expression) (template_argument_list (_ (abstract_function_declarator)))] @scope
[(for_range_loop) (catch_clause)] @block

(call_expression arguments: (_) @arguments) @call
(new_expression) @construct
(comment) @comment
