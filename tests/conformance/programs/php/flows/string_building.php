<?php

$a = source();
$b = 'fixed';
sink('<' . $a . '>'); // flow
sink("<$a>"); // flow
sink(sprintf('<%s>', $a)); // flow
sink('<$a>'); // safe
sink("<{$b}>"); // safe
