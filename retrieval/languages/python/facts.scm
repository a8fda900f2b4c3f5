(decorated_definition
  (decorator (_) @_decorator)
  definition: (function_definition
    name: (_) @name return_type: (_)? @type body: (_) @body) @definition.property
  (#any-of? @_decorator "property" "cached_property" "functools.cached_property"))

((function_definition name: (_) @name body: (_) @body) @definition.constructor
  (#eq? @name "__init__"))

(function_definition name: (_) @name return_type: (_)? @type body: (_) @body) @definition.function

(class_definition name: (_) @name body: (_) @body) @definition.class
(class_definition superclasses: (argument_list [(identifier) (attribute) (subscript)] @base))

(type_alias_statement left: (type (identifier) @name) right: (_) @type) @definition.type

(function_definition body: (block . (expression_statement (string) @doc)))
(class_definition body: (block . (expression_statement (string) @doc)))
(comment) @comment
(decorator) @decorator

(parameters (identifier) @parameter)
(typed_parameter (identifier) @parameter type: (_) @type)
(default_parameter name: (_) @parameter.optional)
(typed_default_parameter name: (_) @parameter.optional type: (_) @type)
(list_splat_pattern (identifier) @parameter.rest)
(dictionary_splat_pattern (identifier) @parameter.rest)
(lambda) @scope
(lambda_parameters (identifier) @parameter)

(assignment left: (identifier) @name type: (_)? @type right: (_)? @value) @definition.variable
((assignment
  left: (attribute object: (identifier) @_object attribute: (_) @name)
  type: (_)? @type
  right: (_)? @value) @definition.field
  (#eq? @_object "self"))
(assignment left: (pattern_list (identifier) @name @definition.variable))
(named_expression name: (_) @local value: (_) @value)
(as_pattern . (_) @value alias: (as_pattern_target (identifier) @local))
((for_statement left: (identifier) @local right: (_) @value) (#set! step "[]"))
(for_statement left: (pattern_list (identifier) @local))
[(list_comprehension) (set_comprehension) (dictionary_comprehension) (generator_expression)] @block
((for_in_clause left: (identifier) @local right: (_) @value) (#set! step "[]"))
(for_in_clause left: (pattern_list (identifier) @local))
(return_statement [(call) (identifier) (attribute) (await)] @result)

(import_statement name: (dotted_name) @module) @import
(import_statement name: (aliased_import name: (_) @module alias: (_) @alias)) @import
(import_from_statement module_name: (_) @module name: (dotted_name) @name) @import
(import_from_statement
  module_name: (_) @module name: (aliased_import name: (_) @name alias: (_) @alias)) @import
((import_from_statement module_name: (_) @module (wildcard_import)) @import (#set! name "*"))

(call) @call
