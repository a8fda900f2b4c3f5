<?php

$a = $b = 'fixed';
$n = 7;
if ($n * 2 > 20) {
    $a = source();
}
if ($n > 5 && $n !== 8) {
    $b = source();
}
sink($a); // safe
sink($b); // flow
