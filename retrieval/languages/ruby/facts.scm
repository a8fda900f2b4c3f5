(class name: (_) @name body: (_)? @body) @definition.class
(module name: (_) @name body: (_)? @body) @definition.interface
(superclass [(constant) (scope_resolution)] @base)
(superclass (element_reference object: (_) @base))

((method name: (_) @name body: (_)? @body) @definition.constructor (#eq? @name "initialize"))
(method name: (_) @name body: (_)? @body) @definition.function
(singleton_method name: (_) @name body: (_)? @body) @definition.function
(alias name: (_) @name @definition.function)

((call !receiver method: (identifier) @_method arguments: (argument_list [(constant) (scope_resolution)] @base))
  (#any-of? @_method "include" "extend" "prepend"))
((call !receiver method: (identifier) @_method arguments: (argument_list . (string . (string_content) @module .) .)) @import
  (#any-of? @_method "require" "require_relative" "load"))
; The methods that a class's body makes from symbols. `syntax.refine` names and types them.
((call !receiver method: (identifier) @_method arguments: (argument_list (simple_symbol) @name @definition.function))
  (#any-of? @_method "attr" "attr_reader" "attr_accessor" "attr_writer" "cattr_accessor"
    "mattr_accessor" "class_attribute" "delegate"))
((call !receiver method: (identifier) @_method arguments: (argument_list . (simple_symbol) @name)) @definition.function
  (#any-of? @_method "alias_method" "define_method" "scope" "attribute" "belongs_to" "has_one"
    "has_many" "has_and_belongs_to_many" "let" "let!" "subject"))
; A callback is named by a symbol.
((call !receiver method: (identifier) @_method arguments: (argument_list (simple_symbol) @call))
  (#match? @_method "^(before_|after_|around_|validate$|helper_method$)"))

(assignment left: (constant) @name right: (_) @value) @definition.variable
(assignment left: [(instance_variable) (class_variable)] @name right: (_) @value) @definition.field
(operator_assignment left: (instance_variable) @name right: (_) @value) @definition.field
(assignment left: (identifier) @local right: (_) @value)
(operator_assignment left: (identifier) @local)
(left_assignment_list (identifier) @local)
(exception_variable (identifier) @local)
(for pattern: (identifier) @local)
(destructured_parameter (identifier) @local)

(method_parameters (identifier) @parameter)
(block_parameters (identifier) @parameter)
(lambda_parameters (identifier) @parameter)
(optional_parameter name: (_) @parameter.optional)
(keyword_parameter name: (_) @parameter.optional)
(block_parameter name: (_) @parameter.optional)
(splat_parameter name: (_) @parameter.rest)
(hash_splat_parameter name: (_) @parameter.rest)
; A block with no parameters is left open, as `included do` holds members of its class.
[(block (block_parameters)) (do_block (block_parameters)) (lambda)] @scope
(method body: (body_statement [(call) (instance_variable) (operator_assignment)] @result .))
(singleton_method body: (body_statement [(call) (instance_variable) (operator_assignment)] @result .))

[(call) (super)] @call
; A name alone is a call, unless it is a local: `syntax.refine` drops those.
(call receiver: (identifier) @call)
(body_statement (identifier) @call)
(block_body (identifier) @call)
(then (identifier) @call)
(else (identifier) @call)
(program (identifier) @call)
(argument_list (identifier) @call)
(array (identifier) @call)
(binary (identifier) @call)
(unary (identifier) @call)
(conditional (identifier) @call)
(interpolation (identifier) @call)
(element_reference (identifier) @call)
(pair value: (identifier) @call)
(assignment right: (identifier) @call)
(operator_assignment right: (identifier) @call)
[(if (identifier) @call) (unless (identifier) @call) (elsif (identifier) @call) (case (identifier) @call)]
[(if_modifier (identifier) @call) (unless_modifier (identifier) @call)]
(comment) @comment
