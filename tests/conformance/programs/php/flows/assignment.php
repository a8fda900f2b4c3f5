<?php

$a = source();
$b = $a;
$c = 'fixed';
sink($b); // flow
sink($c); // safe
