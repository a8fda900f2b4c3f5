<?php

function run($flag)
{
    $a = 'fixed';
    if ($flag) {
        $a = source();
        sink($a); // flow
        die('stopped');
    }
    sink($a); // safe
}
